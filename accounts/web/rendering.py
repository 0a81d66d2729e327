from django.forms.renderers import TemplatesSetting


class FormRenderer(TemplatesSetting):
    """Gives `{{ form }}` and `{{ field.as_field_group }}` the dashboard's look."""

    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"
